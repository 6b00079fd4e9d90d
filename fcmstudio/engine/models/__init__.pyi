from .dataset import Split as Split
from .description import describe as describe
from .description import score_table as score_table
from .description import verdict as verdict
from .scripts import script as script
from .trained import TrainedModel as TrainedModel
from .training import sample_data as sample_data
from .training import train_model as train_model
